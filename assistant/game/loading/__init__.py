"""From a game file's path to a `Game`: from saved files, the store or the forum."""
