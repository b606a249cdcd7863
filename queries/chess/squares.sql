-- Each square's coordinates, as White sees the board: x is the file and y the rank, so e4 is (5, 4).
SELECT square, x, y FROM board_squares ORDER BY x, y;
