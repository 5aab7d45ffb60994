"""Speed and memory, each as the ratio of two measurements of one run."""
