"""An assistant for forum Mafia moderators."""
