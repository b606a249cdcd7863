# Runs everything on real PostgreSQL, SQL Server and Oracle. Copy it to .github/workflows/.
# Using it accepts Microsoft's licence for SQL Server: https://go.microsoft.com/fwlink/?linkid=857698
name: Real databases

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  # sqlparity starts and removes the containers itself.
  suite:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        target: [postgres, tsql, oracle]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -c constraints.txt .
      - name: Run the bundled suite
        run: >-
          sqlparity run --engine ${{ matrix.target }}=container --accept-mssql-eula
          --json reports/results.json --junit reports/junit.xml --html reports/index.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports-${{ matrix.target }}
          path: reports

  # The servers come from the compose file, and are given by URL.
  adapters-and-simulator:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      ACCEPT_EULA: "Y"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -c constraints.txt .
      - name: Start the servers
        run: |
          docker compose -f ci/compose.yaml up --wait
          cat ci/urls.env >> "$GITHUB_ENV"
      - name: Hold each adapter to the contract
        run: pytest tests/engines/test_contract.py
      - name: Compare the simulator with the real servers
        if: ${{ !cancelled() }}
        run: >-
          sqlparity conformance
          --engine "tsql=$SQLPARITY_TEST_TSQL_URL" --engine "oracle=$SQLPARITY_TEST_ORACLE_URL"
      - name: Show the servers' logs
        if: failure()
        run: docker compose -f ci/compose.yaml logs --tail 200
