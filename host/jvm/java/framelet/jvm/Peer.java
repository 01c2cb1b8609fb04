package framelet.jvm;

/** An object that stands in Java for one of framelet's values. */
public interface Peer {
    /** The address of its link (links.h). The name is one that no other interface has. */
    long framelet$link();
}
