<feed><entry><link rel="alternate" href="/a"/></entry><channel><item><link>https://example.com/b</link></item></channel></feed>
