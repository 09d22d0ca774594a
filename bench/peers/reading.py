from harness import folder, measure, need

pandas = need("pandas")
measure("pandas", lambda: pandas.read_csv(f"{folder}/table.csv"), lambda frame: frame["y"].abs().mean())
