"""Fast, exact graph-cut image segmentation."""
