-- Keys are COLLATE "C": they compare as bytes, quickly and in the same order on every server.

CREATE TYPE "delivery_status" AS ENUM ('queued', 'retrying', 'delivered', 'failed', 'skipped');

CREATE TYPE "delivery_reason" AS ENUM ('exhausted', 'backlog_full', 'url_changed', 'endpoint_deleted', 'cancelled', 'expired', 'endpoint_inactive', 'before_activation');

CREATE TYPE "delivery_trigger" AS ENUM ('automatic', 'replay', 'test');

CREATE TYPE "attempt_error" AS ENUM ('http_status', 'timeout', 'dns', 'connection', 'tls', 'blocked_address', 'redirect', 'backlog_full');

CREATE TYPE "attempt_status" AS ENUM ('sent', 'acknowledged', 'failed');

CREATE TYPE "bulk_replay_status" AS ENUM ('running', 'done', 'cancelled');

CREATE TYPE "key_scope" AS ENUM ('admin', 'publish', 'read', 'portal', 'portal_read');

CREATE TYPE "operator_role" AS ENUM ('admin', 'support', 'viewer');

CREATE TYPE "link_purpose" AS ENUM ('setup', 'invitation', 'password_reset');

CREATE TABLE "installation" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "key_check" TEXT NOT NULL,
    "portal_name" TEXT,
    "portal_logo" TEXT,
    "portal_color" TEXT,
    "portal_origins" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "installation_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "tenant" (
    "id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "tenant_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "delivery_policy" (
    "name" TEXT COLLATE "C" NOT NULL,
    "extends" TEXT,
    "built_in" BOOLEAN NOT NULL DEFAULT false,
    "definition" JSON NOT NULL,
    "max_pending" INTEGER,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "delivery_policy_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "endpoint" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "url" TEXT NOT NULL,
    "sealed_credentials" TEXT,
    "sealed_headers" TEXT,
    "header_names" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "description" TEXT NOT NULL DEFAULT '',
    "event_types" TEXT[] COLLATE "C" DEFAULT ARRAY[]::TEXT[],
    "channels" TEXT[] COLLATE "C" DEFAULT ARRAY[]::TEXT[],
    "policy" TEXT COLLATE "C",
    "idempotency_header" TEXT,
    "max_concurrency" INTEGER NOT NULL,
    "rate_limit_per_second" DOUBLE PRECISION,
    "metadata" JSON NOT NULL DEFAULT '{}',
    "revision" INTEGER NOT NULL DEFAULT 1,
    "generation" INTEGER NOT NULL DEFAULT 1,
    "retried_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "endpoint_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "endpoint_secret" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "sealed_value" TEXT NOT NULL,
    "signs_from" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "endpoint_secret_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "activation_window" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),
    "opened_by" JSONB NOT NULL,
    "opened_reason" TEXT,
    "closed_by" JSONB,
    "closed_reason" TEXT,
    "announced" BOOLEAN NOT NULL DEFAULT true,

    CONSTRAINT "activation_window_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "event_type" (
    "name" TEXT COLLATE "C" NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "schema" TEXT,
    "example" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "event_type_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "published_type" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "type" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "published_type_pkey" PRIMARY KEY ("tenant_id","type")
);

CREATE TABLE "event" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "type" TEXT COLLATE "C" NOT NULL,
    "channels" TEXT[] COLLATE "C",
    "occurred_at" TIMESTAMPTZ(3) NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "payload_bytes" INTEGER NOT NULL,
    "payload" TEXT,

    CONSTRAINT "event_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "delivery" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "event_id" TEXT COLLATE "C" NOT NULL,
    "event_type" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "generation" INTEGER NOT NULL,
    "trigger" "delivery_trigger" NOT NULL,
    "replay_id" TEXT COLLATE "C",
    "status" "delivery_status" NOT NULL,
    "reason" "delivery_reason",
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "lost_attempts" INTEGER NOT NULL DEFAULT 0,
    "last_response_status" INTEGER,
    "last_error" "attempt_error",
    "body_dropped" BOOLEAN NOT NULL DEFAULT false,
    "payload_erased" BOOLEAN NOT NULL DEFAULT false,
    "frozen_stamp" JSON,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "first_attempt_at" TIMESTAMPTZ(3),
    "last_attempt_at" TIMESTAMPTZ(3),
    "next_retry_at" TIMESTAMPTZ(3),
    "retried_at" TIMESTAMPTZ(3),
    "unusual_status" "delivery_status" GENERATED ALWAYS AS (NULLIF(NULLIF("status", 'queued'), CASE WHEN NOT "body_dropped" THEN 'delivered'::"delivery_status" END)) STORED,
    "unusual_response_status" INTEGER GENERATED ALWAYS AS (NULLIF("last_response_status", 200)) STORED,

    CONSTRAINT "delivery_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "attempt" (
    "delivery_id" TEXT COLLATE "C" NOT NULL,
    "number" INTEGER NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "status" "attempt_status" NOT NULL,
    "url" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "duration_ms" INTEGER,
    "request_headers" TEXT,
    "response_status" INTEGER,
    "response_headers" TEXT,
    "response_body" TEXT,
    "error" "attempt_error",
    "cause" TEXT,
    "body_dropped" BOOLEAN NOT NULL DEFAULT false,
    "enveloped" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "attempt_pkey" PRIMARY KEY ("delivery_id","number")
);

CREATE TABLE "replay" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "reason" TEXT NOT NULL,
    "actor" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "replay_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "bulk_replay" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "status" "bulk_replay_status" NOT NULL DEFAULT 'running',
    "since" TIMESTAMPTZ(3) NOT NULL,
    "until" TIMESTAMPTZ(3),
    "outside_window" BOOLEAN NOT NULL,
    "cursor" TEXT COLLATE "C" NOT NULL DEFAULT '',
    "total" INTEGER NOT NULL,
    "replayed" INTEGER NOT NULL DEFAULT 0,
    "left_out" JSONB NOT NULL,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "bulk_replay_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "idempotency_key" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "operation" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "result" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3),

    CONSTRAINT "idempotency_key_pkey" PRIMARY KEY ("tenant_id","operation","key")
);

CREATE TABLE "audit_entry" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C",
    "action" TEXT COLLATE "C" NOT NULL,
    "actor" JSONB NOT NULL,
    "target_id" TEXT COLLATE "C" NOT NULL,
    "reason" TEXT,
    "details" JSONB NOT NULL DEFAULT '{}',
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "audit_entry_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "tally" (
    "id" BIGSERIAL NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "endpoint_ids" TEXT[] COLLATE "C",
    "acknowledged" BOOLEAN[],
    "durations_ms" INTEGER[],

    CONSTRAINT "tally_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "statistic" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "seconds" INTEGER NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "delivered" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "total_ms" DOUBLE PRECISION NOT NULL,
    "longest_ms" INTEGER NOT NULL,
    "last_delivered_at" TIMESTAMPTZ(3),
    "last_failed_at" TIMESTAMPTZ(3),

    CONSTRAINT "statistic_pkey" PRIMARY KEY ("endpoint_id", "seconds", "started_at")
) WITH (fillfactor = 70);

CREATE TABLE "ready" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "position" BIGSERIAL NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "delivery_id" TEXT COLLATE "C" NOT NULL,
    "payload_bytes" INTEGER NOT NULL,

    CONSTRAINT "ready_pkey" PRIMARY KEY ("endpoint_id","position")
);

CREATE TABLE "later" (
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "delivery_id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "payload_bytes" INTEGER NOT NULL,

    CONSTRAINT "later_pkey" PRIMARY KEY ("due_at","delivery_id")
);

CREATE TABLE "wake" (
    "xid" BIGINT NOT NULL,
    "serial" BIGSERIAL NOT NULL,
    "position" BIGINT NOT NULL,
    "endpoint_ids" TEXT[] COLLATE "C",
    "tenant_ids" TEXT[] COLLATE "C",
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "wake_pkey" PRIMARY KEY ("xid","serial")
);

CREATE TABLE "lease" (
    "id" BIGSERIAL NOT NULL,
    "armed_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "delivery_ids" TEXT[] COLLATE "C",
    "numbers" INTEGER[],
    "targets" INTEGER[],
    "endpoint_ids" TEXT[] COLLATE "C",
    "urls" TEXT[],

    CONSTRAINT "lease_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "worker" (
    "id" TEXT COLLATE "C" NOT NULL,
    "host" TEXT NOT NULL,
    "concurrency" INTEGER NOT NULL,
    "in_flight" INTEGER NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "worker_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "api_key" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C",
    "name" TEXT NOT NULL,
    "scope" "key_scope" NOT NULL,
    "hash" TEXT COLLATE "C" NOT NULL,
    "hint" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3),
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "api_key_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "operator" (
    "id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "role" "operator_role" NOT NULL DEFAULT 'viewer',
    "email_verified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "operator_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "operator_link" (
    "id" TEXT COLLATE "C" NOT NULL,
    "hash" TEXT COLLATE "C" NOT NULL,
    "purpose" "link_purpose" NOT NULL,
    "email" TEXT,
    "role" "operator_role" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "operator_link_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "operator_session" (
    "id" TEXT COLLATE "C" NOT NULL,
    "token" TEXT NOT NULL,
    "operator_id" TEXT COLLATE "C" NOT NULL,
    "ip_address" TEXT,
    "user_agent" TEXT,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "operator_session_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "operator_account" (
    "id" TEXT COLLATE "C" NOT NULL,
    "operator_id" TEXT COLLATE "C" NOT NULL,
    "account_id" TEXT COLLATE "C" NOT NULL,
    "provider_id" TEXT COLLATE "C" NOT NULL,
    "password" TEXT,
    "access_token" TEXT,
    "refresh_token" TEXT,
    "id_token" TEXT,
    "access_token_expires_at" TIMESTAMPTZ(3),
    "refresh_token_expires_at" TIMESTAMPTZ(3),
    "scope" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "operator_account_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "verification" (
    "id" TEXT COLLATE "C" NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "verification_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "sign_in_tries" (
    "key" TEXT COLLATE "C" NOT NULL,
    "count" INTEGER NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sign_in_tries_pkey" PRIMARY KEY ("key")
);

CREATE INDEX "tenant_created_at_id_idx" ON "tenant"("created_at", "id");

CREATE INDEX "endpoint_tenant_id_id_idx" ON "endpoint"("tenant_id", "id") WHERE (tenant_id IS NOT NULL);

CREATE INDEX "endpoint_policy_idx" ON "endpoint"("policy");

CREATE INDEX "endpoint_secret_endpoint_id_idx" ON "endpoint_secret"("endpoint_id");

CREATE INDEX "activation_window_endpoint_id_started_at_idx" ON "activation_window"("endpoint_id", "started_at");

CREATE INDEX "activation_window_unannounced_idx" ON "activation_window"("started_at") WHERE (NOT announced);

CREATE INDEX "published_type_type_idx" ON "published_type"("type");

CREATE INDEX "event_tenant_id_id_idx" ON "event"("tenant_id", "id") WHERE (tenant_id IS NOT NULL);

CREATE INDEX "event_published_late_idx" ON "event"("occurred_at") WHERE ((created_at - occurred_at) > '00:01:00'::interval);

CREATE INDEX "event_type_id_idx" ON "event"("type", "id") WHERE (type IS NOT NULL);

CREATE INDEX "delivery_event_id_idx" ON "delivery"("event_id");

CREATE INDEX "delivery_endpoint_id_id_idx" ON "delivery"("endpoint_id", "id") WHERE (endpoint_id IS NOT NULL);

CREATE INDEX "delivery_tenant_id_id_idx" ON "delivery"("tenant_id", "id") WHERE (tenant_id IS NOT NULL);

CREATE INDEX "delivery_event_type_id_idx" ON "delivery"("event_type", "id") WHERE (event_type IS NOT NULL);

CREATE INDEX "delivery_unusual_status_id_idx" ON "delivery"("unusual_status", "id") WHERE (unusual_status IS NOT NULL);

CREATE INDEX "delivery_endpoint_id_unusual_status_id_idx" ON "delivery"("endpoint_id", "unusual_status", "id") WHERE (unusual_status IS NOT NULL);

CREATE INDEX "delivery_tenant_id_unusual_status_id_idx" ON "delivery"("tenant_id", "unusual_status", "id") WHERE (unusual_status IS NOT NULL);

CREATE INDEX "delivery_event_type_unusual_status_id_idx" ON "delivery"("event_type", "unusual_status", "id") WHERE (unusual_status IS NOT NULL);

CREATE INDEX "delivery_unusual_response_status_id_idx" ON "delivery"("unusual_response_status", "id") WHERE (unusual_response_status IS NOT NULL);

CREATE INDEX "replay_endpoint_id_id_idx" ON "replay"("endpoint_id", "id");

CREATE INDEX "bulk_replay_running_idx" ON "bulk_replay"("id") WHERE (finished_at IS NULL);

CREATE INDEX "audit_entry_tenant_id_id_idx" ON "audit_entry"("tenant_id", "id");

CREATE INDEX "audit_entry_target_id_id_idx" ON "audit_entry"("target_id", "id");

CREATE INDEX "audit_entry_action_id_idx" ON "audit_entry"("action", "id");

CREATE INDEX "idempotency_key_expires_at_idx" ON "idempotency_key"("expires_at") WHERE (expires_at IS NOT NULL);

CREATE INDEX "statistic_seconds_started_at_idx" ON "statistic"("seconds", "started_at");

CREATE INDEX "later_endpoint_id_idx" ON "later"("endpoint_id");

CREATE INDEX "wake_created_at_idx" ON "wake"("created_at");

CREATE UNIQUE INDEX "api_key_hash_key" ON "api_key"("hash");

CREATE INDEX "api_key_tenant_id_idx" ON "api_key"("tenant_id");

CREATE UNIQUE INDEX "operator_email_key" ON "operator"("email");

CREATE UNIQUE INDEX "operator_link_hash_key" ON "operator_link"("hash");

CREATE UNIQUE INDEX "operator_session_token_key" ON "operator_session"("token");

CREATE INDEX "operator_session_operator_id_idx" ON "operator_session"("operator_id");

CREATE INDEX "operator_account_operator_id_idx" ON "operator_account"("operator_id");

CREATE INDEX "verification_identifier_idx" ON "verification"("identifier");

ALTER TABLE "endpoint" ADD CONSTRAINT "endpoint_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "endpoint" ADD CONSTRAINT "endpoint_policy_fkey" FOREIGN KEY ("policy") REFERENCES "delivery_policy"("name") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "endpoint_secret" ADD CONSTRAINT "endpoint_secret_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "activation_window" ADD CONSTRAINT "activation_window_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "replay" ADD CONSTRAINT "replay_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "bulk_replay" ADD CONSTRAINT "bulk_replay_id_fkey" FOREIGN KEY ("id") REFERENCES "replay"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "api_key" ADD CONSTRAINT "api_key_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "operator_session" ADD CONSTRAINT "operator_session_operator_id_fkey" FOREIGN KEY ("operator_id") REFERENCES "operator"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "operator_account" ADD CONSTRAINT "operator_account_operator_id_fkey" FOREIGN KEY ("operator_id") REFERENCES "operator"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Room on each page for the update that records a delivery's first result, which then touches no index.
ALTER TABLE "delivery" SET (fillfactor = 50);

-- The queue turns over constantly, so it is vacuumed by count and without pause. Truncating would lock it.
ALTER TABLE "ready" SET (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 5000, autovacuum_vacuum_cost_delay = 0);
ALTER TABLE "later" SET (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 5000, autovacuum_vacuum_cost_delay = 0);
ALTER TABLE "wake" SET (vacuum_truncate = off, autovacuum_vacuum_cost_delay = 0);
ALTER TABLE "tally" SET (vacuum_truncate = off, autovacuum_vacuum_cost_delay = 0);
ALTER TABLE "lease" SET (vacuum_truncate = off, autovacuum_vacuum_cost_delay = 0);

-- These live for moments, so compressing them would only cost time.
ALTER TABLE "wake" ALTER "endpoint_ids" SET STORAGE EXTERNAL, ALTER "tenant_ids" SET STORAGE EXTERNAL;
ALTER TABLE "tally" ALTER "endpoint_ids" SET STORAGE EXTERNAL, ALTER "acknowledged" SET STORAGE EXTERNAL,
    ALTER "durations_ms" SET STORAGE EXTERNAL;
ALTER TABLE "lease" ALTER "delivery_ids" SET STORAGE EXTERNAL, ALTER "numbers" SET STORAGE EXTERNAL,
    ALTER "targets" SET STORAGE EXTERNAL, ALTER "endpoint_ids" SET STORAGE EXTERNAL, ALTER "urls" SET STORAGE EXTERNAL;

DO $$
BEGIN
    ALTER TABLE "event" ALTER "payload" SET COMPRESSION lz4;
    ALTER TABLE "attempt" ALTER "response_body" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- A server built without lz4 keeps its own, slower method.
END $$;

-- ANALYZE sorts a sample of every column, again and again while a table grows. Only what the log filters on needs it.
DO $$
DECLARE
    unfiltered record;
BEGIN
    FOR unfiltered IN
        SELECT table_name, column_name FROM information_schema.columns
        WHERE table_schema = 'chasqui' AND table_name IN ('event', 'delivery', 'attempt', 'ready', 'later', 'wake', 'lease', 'tally')
            AND NOT (table_name IN ('event', 'delivery') AND column_name IN (
                'tenant_id', 'endpoint_id', 'event_id', 'type', 'event_type', 'status', 'unusual_status',
                'last_response_status', 'unusual_response_status', 'created_at', 'occurred_at'))
    LOOP
        EXECUTE format('ALTER TABLE %I ALTER %I SET STATISTICS 0', unfiltered.table_name, unfiltered.column_name);
    END LOOP;
END $$;

-- Each ANALYZE also throws away the queue's plans, which owe nothing to statistics.
ALTER TABLE "event" SET (autovacuum_analyze_threshold = 5000, autovacuum_analyze_scale_factor = 1);
ALTER TABLE "delivery" SET (autovacuum_analyze_threshold = 5000, autovacuum_analyze_scale_factor = 2);
ALTER TABLE "attempt" SET (autovacuum_analyze_threshold = 2000000000);
ALTER TABLE "ready" SET (autovacuum_analyze_threshold = 2000000000);
ALTER TABLE "later" SET (autovacuum_analyze_threshold = 2000000000);
ALTER TABLE "wake" SET (autovacuum_analyze_threshold = 2000000000);
ALTER TABLE "lease" SET (autovacuum_analyze_threshold = 2000000000);
