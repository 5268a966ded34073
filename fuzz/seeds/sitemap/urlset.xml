<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>https://example.com/?a=1&amp;b=&#50;</loc></url><url><loc><![CDATA[/b]]></loc></url></urlset>
