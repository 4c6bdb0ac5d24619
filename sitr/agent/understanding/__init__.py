"""What a message means, in the words that people really use."""
