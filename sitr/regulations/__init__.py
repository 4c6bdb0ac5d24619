"""Saudi provisions as data, and the citations that go with a treatment."""
