"""Playing one skeleton's clip on another: a pure function of the clip and the two skeletons."""
