"""Fill a site with simulated challenges."""
