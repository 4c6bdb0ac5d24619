"""What a message means, in the words that people really use.

Columns and numbers come from the message itself, so no model can make one up. A classifier gives
each clause its intent; where it is unsure the language model is asked, and then the user.
"""
