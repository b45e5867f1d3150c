"""HTTP and WebSocket. A route only turns a request into a message for a worker."""
