"""The command line, the server, and the commands that both speak."""
