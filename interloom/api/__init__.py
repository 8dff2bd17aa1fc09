"""One typed function a command, and the runner that reads its inputs and saves its result."""
