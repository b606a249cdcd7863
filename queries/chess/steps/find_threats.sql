-- Find the enemy pieces that would attack each watched square on an empty board, and what is in
-- their way. There are few, and they explain every check and every pin.
INSERT INTO threats (node, place, attacker, clearance, blockers)
SELECT w.node, w.place, l.origin, l.clearance, l.clearance & (s.friends | s.enemies)
FROM watched AS w
JOIN states AS s ON s.node = w.node
JOIN sight_lines AS l ON l.target = w.place
WHERE l.origin_mask & s.enemies <> 0
  AND STRPOS(l.attackers, SUBSTR(s.board, l.origin, 1)) > 0;
