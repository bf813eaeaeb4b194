"""The newer commands, and what the command line needs around them."""
