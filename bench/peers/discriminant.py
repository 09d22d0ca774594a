from harness import load, measure, need, settings

frame = load()
x, y = frame.drop(columns="y").to_numpy(), frame["y"].astype("category").cat.codes.to_numpy()
analysis = need("sklearn.discriminant_analysis")
is_linear = settings["family"] == "lda"
model = analysis.LinearDiscriminantAnalysis() if is_linear else analysis.QuadraticDiscriminantAnalysis()
# "eigen" is the fastest solver that also gives the discriminants.
if "solver" in model.get_params():
    model.set_params(solver="eigen")
measure("sklearn", lambda: model.fit(x, y).predict(x), lambda predicted: float((predicted == y).mean()))
