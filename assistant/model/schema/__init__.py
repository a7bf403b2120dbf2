"""What a game file and a setup file hold."""
