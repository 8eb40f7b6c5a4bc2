-- Ends the links of admins who were removed or demoted before doing so ended them.
WITH orphaned AS (
    SELECT a."target_id" AS "id" FROM "audit_entry" a
    WHERE a."action" IN ('portal.opened', 'operator.invited') AND a."actor" ->> 'type' = 'operator'
        AND NOT EXISTS (SELECT FROM "operator" o WHERE o."id" = a."actor" ->> 'id' AND o."role" = 'admin')
),
revoked AS (
    UPDATE "api_key" SET "revoked_at" = now() WHERE "revoked_at" IS NULL AND "id" IN (SELECT "id" FROM orphaned)
)
DELETE FROM "operator_link" WHERE "id" IN (SELECT "id" FROM orphaned);
