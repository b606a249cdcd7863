-- Take each board of `states` apart, into `pieces` and `surveys`.
INSERT INTO pieces (node, place, mask, piece, kind, own)
SELECT s.node, q.place, q.mask, t.piece, t.kind, t.side = s.side
FROM states AS s
CROSS JOIN board_squares AS q
JOIN piece_types AS t ON t.piece = SUBSTR(s.board, q.place, 1);

INSERT INTO surveys (node, occupied, friends, king, rights, en_passant)
SELECT s.node, p.occupied, p.friends, p.king, s.rights, s.en_passant
FROM states AS s
JOIN (
    SELECT node,
           SUM(mask) AS occupied,
           SUM(CASE WHEN own THEN mask ELSE 0 END) AS friends,
           MAX(CASE WHEN own AND kind = 'K' THEN place END) AS king
    FROM pieces
    GROUP BY node
) AS p ON p.node = s.node;
