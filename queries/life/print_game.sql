-- One game as lines of text, as `render` draws it.
-- param game INT

-- include draw_lines
