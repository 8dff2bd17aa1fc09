"""Time courses in the shapes that people keep them in, and the files that go with network inference."""
