"""The user's own policies and agreements: read, scrubbed, searched, summarized and checked."""
