"""The `lsq` command. Nothing else imports this, so the student edition leaves it out."""
