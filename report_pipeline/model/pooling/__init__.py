"""One estimate for all sites, made from each site's own results."""
