from report_pipeline.cli import main

raise SystemExit(main())
