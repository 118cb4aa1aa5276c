"""The method of Jurisch and Igler: RDF2Vec and its classifiers."""
