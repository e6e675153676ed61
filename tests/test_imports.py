import grimp


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("tagger", cache_dir=None)
    imports = [(one, other) for one in graph.modules for other in graph.find_modules_directly_imported_by(one)]
    assert ("tagger.corpora.reading", "tagger.corpora.corpus") in imports
    assert [(one, other) for one, other in imports if graph.chain_exists(other, one)] == []
