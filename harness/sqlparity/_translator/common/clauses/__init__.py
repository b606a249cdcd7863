"""Row limits, pivots and scripts, which both dialects have in forms of their own."""
