-- Each game as lines of text, with # for a live cell and a dot for a dead one.
-- param game INT = NULL

-- include draw_lines
