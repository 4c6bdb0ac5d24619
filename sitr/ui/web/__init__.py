"""The server: who may reach the page, and the files that go in and out."""
