-- Fill `candidates` with the legal moves of every row of `states`.
INSERT INTO pieces (node, placement, friends, occupied, king, rights, en_passant)
SELECT s.node, 100 * ASCII(SUBSTR(s.board, q.place, 1)) + q.place,
       s.friends, s.friends | s.enemies, s.king, s.rights, s.en_passant
FROM states AS s
JOIN board_squares AS q ON q.mask & s.friends <> 0;

-- First the routes that are open, whatever becomes of the king.
INSERT INTO candidates (node, move, origin, target, target_mask, victim, touched, king, castles)
SELECT p.node, r.move, r.origin, r.target, r.target_mask,
       CASE WHEN r.needs_prey AND r.target = p.en_passant THEN r.passed ELSE r.target END,
       CASE WHEN r.needs_prey AND r.target = p.en_passant THEN r.touched + r.passed_mask
            ELSE r.touched
       END,
       CASE WHEN r.origin = p.king THEN r.target ELSE p.king END,
       r.castling <> 0
FROM pieces AS p
JOIN routes AS r ON r.placement = p.placement
WHERE r.clearance & p.occupied = 0
  AND r.target_mask & p.friends = 0
  AND (NOT r.needs_prey OR r.target_mask & p.occupied <> 0 OR r.target = p.en_passant)
  AND (r.castling = 0 OR r.castling & p.rights <> 0);

-- Watch the king's square, and each square that it could go to.
INSERT INTO watched (node, place)
SELECT node, king FROM states
UNION ALL
SELECT node, king FROM candidates WHERE king = target;

-- Find the enemy pieces that would attack those squares on an empty board, and what is in their
-- way. There are few, and they explain every check and every pin.
INSERT INTO threats (node, place, attacker, clearance, blockers)
SELECT w.node, w.place, l.origin, l.clearance, l.clearance & (s.friends | s.enemies)
FROM watched AS w
JOIN states AS s ON s.node = w.node
JOIN sight_lines AS l ON l.target = w.place
WHERE l.origin_mask & s.enemies <> 0
  AND STRPOS(l.attackers, SUBSTR(s.board, l.origin, 1)) > 0;

-- A move is illegal if it leaves a threat to the king neither captured nor blocked. This one rule
-- covers pins, checks, double checks, and en passant, which takes two blockers away at once.
DELETE FROM candidates
WHERE EXISTS (
    SELECT 1
    FROM threats AS t
    WHERE t.node = candidates.node
      AND t.place = candidates.king
      AND t.attacker <> candidates.victim
      AND t.clearance & candidates.target_mask = 0
      AND t.blockers & ~candidates.touched = 0
);

-- Nor may the king castle out of check, or across an attacked square.
DELETE FROM candidates
WHERE castles
  AND EXISTS (
      SELECT 1
      FROM threats AS t
      WHERE t.node = candidates.node
        AND t.place IN (candidates.origin, (candidates.origin + candidates.target) / 2)
        AND t.blockers = 0
  );
