"""What players may know: the one projection of the state from which every draft, tally, export and alert is built."""
