"""What every torch network shares."""
