"""Methods that run in another process: any program, and Python in an environment of its own."""
