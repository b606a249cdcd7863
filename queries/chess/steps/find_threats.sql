-- Find the enemy pieces that would attack each watched square on an empty board, and what is in
-- their way. There are few, and they explain every check and every pin.
INSERT INTO threats (node, place, attacker, clearance, blockers)
SELECT w.node, w.place, p.place, r.clearance, r.clearance & s.occupied
FROM watched AS w
JOIN surveys AS s ON s.node = w.node
JOIN pieces AS p ON p.node = w.node
JOIN routes AS r ON r.piece = p.piece AND r.origin = p.place AND r.target = w.place
WHERE NOT p.own AND r.attacks;
