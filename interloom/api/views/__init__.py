"""What the explorer's pages and the reports show, as plain values."""
