<sitemapindex><sitemap><loc>https://example.com/more.xml</loc></sitemap></sitemapindex>
