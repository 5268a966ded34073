//! Sitemaps, sitemap indexes and feeds.
