# The three real databases, on loopback only, with throw-away passwords.
#
#   ACCEPT_EULA=Y docker compose -f ci/compose.yaml up --wait
#
# ACCEPT_EULA=Y accepts Microsoft's licence: https://go.microsoft.com/fwlink/?linkid=857698
# The URLs of these servers are in ci/urls.env.
name: sqlparity

services:
  postgres:
    image: postgres:14
    environment:
      POSTGRES_PASSWORD: Throwaway_1
    ports: ["127.0.0.1:15432:5432"]
    shm_size: 1g
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 60

  tsql:
    image: mcr.microsoft.com/mssql/server:2022-latest
    platform: linux/amd64
    environment:
      ACCEPT_EULA: ${ACCEPT_EULA:?set it to Y to accept the licence of SQL Server}
      MSSQL_SA_PASSWORD: Throwaway_1
    ports: ["127.0.0.1:11433:1433"]
    healthcheck:
      test: /opt/mssql-tools18/bin/sqlcmd -C -b -S localhost -U sa -P "$$MSSQL_SA_PASSWORD" -Q "SELECT 1"
      interval: 5s
      retries: 60

  oracle:
    image: gvenzl/oracle-free:23-slim-faststart
    environment:
      ORACLE_PASSWORD: Throwaway_1
    ports: ["127.0.0.1:11521:1521"]
    shm_size: 1g
    healthcheck:
      test: [CMD, healthcheck.sh]
      interval: 5s
      retries: 120
