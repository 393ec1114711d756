"""Cron expressions, and taking over a crontab."""
