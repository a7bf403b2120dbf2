"""What our own drafts show in a thread that mafiamod has run."""
