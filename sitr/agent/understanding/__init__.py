"""What a message means.

Code finds the columns, values and numbers in it (`mentions/`). The model then writes commands,
under a grammar that holds only those, and code turns the commands into calls. The manual's own
phrases become the same commands with no model.
"""
