"""What every feature runs on: access, work, long polls and health."""
