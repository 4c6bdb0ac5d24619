"""The page and the command line. They hold no logic of their own."""
