-- Make the moves of the clock's turn, adding the states that they lead to, and advance the clock.
-- Legality is not checked here, but a move that is no route of the piece it names leads nowhere.
INSERT INTO states (node, id, board, side, friends, enemies, king, rights, en_passant,
                    halfmoves, fullmove)
SELECT t.node,
       s.id,
       -- Lift the piece, remove its victim, and put it down.
       OVERLAY(
           OVERLAY(
               OVERLAY(s.board PLACING '.' FROM r.origin)
               PLACING '.' FROM CASE WHEN r.needs_prey AND r.target = s.en_passant THEN r.passed
                                     ELSE r.target
                                END
           )
           PLACING r.patch FROM r.patch_at
       ),
       -- The sides change places.
       CASE s.side WHEN 'w' THEN 'b' ELSE 'w' END,
       s.enemies & ~CASE WHEN r.needs_prey AND r.target = s.en_passant THEN r.passed_mask
                         ELSE r.target_mask
                    END,
       s.friends # r.touched,
       STRPOS(s.board, CASE s.side WHEN 'w' THEN 'k' ELSE 'K' END),
       -- A right lasts until its king or rook moves, or the rook is taken.
       (SELECT COALESCE(SUM(c.flag & s.rights), 0)
        FROM castlings AS c
        WHERE c.king_home <> r.origin AND c.rook_home NOT IN (r.origin, r.target)),
       r.skipped,
       CASE WHEN r.piece IN ('P', 'p') OR SUBSTR(s.board, r.target, 1) <> '.' THEN 0
            ELSE s.halfmoves + 1
       END,
       CASE s.side WHEN 'b' THEN s.fullmove + 1 ELSE s.fullmove END
FROM turns AS t
JOIN states AS s ON s.node = t.parent
JOIN routes AS r ON r.move = t.move AND r.piece = SUBSTR(s.board, r.origin, 1)
WHERE t.turn = (SELECT turn FROM clock);

UPDATE clock SET turn = turn + 1;
