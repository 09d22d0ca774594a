from harness import load, measure, need, settings

x = need("numpy").ascontiguousarray(load().to_numpy())
cluster = need("sklearn.cluster")

if settings["job"] == "components":
    model = need("sklearn.decomposition").PCA()
    measure("sklearn", lambda: model.fit_transform(x), lambda scores: scores[:, 0].std(ddof=1))
elif settings["job"] == "means":
    k, restarts = settings["k"], settings["restarts"]
    model = cluster.KMeans(k, init="k-means++" if restarts else x[:k], n_init=restarts or 1, tol=0, random_state=1)
    measure("sklearn", lambda: model.fit(x), lambda fitted: fitted.inertia_ / len(x))
else:
    model = cluster.AgglomerativeClustering(linkage=settings["linkage"], compute_distances=True)
    measure("sklearn", lambda: model.fit(x), lambda fitted: fitted.distances_[-1])
