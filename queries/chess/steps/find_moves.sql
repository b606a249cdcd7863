-- Fill `candidates` with the legal moves of every row of `states`.
-- include survey

-- First the routes that are open, whatever becomes of the king.
INSERT INTO candidates (node, move, origin, target, target_mask, victim, vacated, king, castles)
SELECT p.node, r.move, r.origin, r.target, r.target_mask,
       CASE WHEN r.needs_prey AND r.target = s.en_passant THEN r.passed ELSE r.target END,
       CASE WHEN r.needs_prey AND r.target = s.en_passant THEN r.origin_mask + r.passed_mask
            ELSE r.origin_mask
       END,
       CASE WHEN r.origin = s.king THEN r.target ELSE s.king END,
       r.castling <> 0
FROM pieces AS p
JOIN surveys AS s ON s.node = p.node
JOIN routes AS r ON r.piece = p.piece AND r.origin = p.place
WHERE p.own
  AND r.clearance & s.occupied = 0
  AND r.target_mask & s.friends = 0
  AND (NOT r.needs_prey OR r.target_mask & s.occupied <> 0 OR r.target = s.en_passant)
  AND (r.castling = 0 OR r.castling & s.rights <> 0);

-- Watch the king's square, and each square that it could go to.
INSERT INTO watched (node, place)
SELECT node, king FROM surveys WHERE king IS NOT NULL
UNION ALL
SELECT node, king FROM candidates WHERE king = target;

-- include find_threats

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
      AND t.blockers & ~candidates.vacated = 0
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
