/* Generated from playground/viewer by `npm run viewer`. Do not edit. */
"use strict";(()=>{function wt(n,t,e){for(let[s,a]of Object.entries(t))n.setAttribute(s,String(a));return n.append(...e),n}function c(n,t={},...e){
return wt(document.createElement(n),t,e)}function d(n,t={},...e){return wt(document.createElementNS("http://www.w3.org/2\
000/svg",n),t,e)}function T(n){return Math.abs(n)>=Number.MAX_VALUE?n>0?"\u221E":"-\u221E":String(Number(n.toFixed(2)))}
function N(n){return n.toLocaleString("en")}function ot(n,t){return`${N(n)} ${t}${n===1?"":"s"}`}var it=(n,t)=>t.step-n.step||t.place-n.place,Pt={total:(n,t)=>n.g+n.h-(t.g+t.h)||t.g-n.g||it(n,t),estimate:(n,t)=>n.h-t.
h||n.g-t.g||it(n,t),oldest:(n,t)=>it(t,n),newest:(n,t)=>t.step-n.step||n.place-t.place};function O(n){return n.steps.length+
1}function xt(n,t){let e=n.starts.map(([i,u,p],f)=>[i,{state:i,g:u,h:p,parent:null,step:0,place:f}]),s=new Map(e),a=new Map,
l=new Map,o=n.steps.slice(0,t),h=null;for(let[i,u]of o.entries()){u.bound!==void 0&&(s=new Map(e),a.clear(),l.clear());let p=s.
get(u.state)??{...u,parent:null,step:i,place:0};h=p,s.delete(u.state),a.set(u.state,p);for(let[f,[x,R,E]]of u.queued.entries())
n.order==="newest"&&n.bounded!=="total"&&s.get(x)?.step===i+1||s.set(x,{state:x,g:R,h:E,parent:p,step:i+1,place:f});for(let[
f,[x,R,E]]of(u.beyond??[]).entries())l.set(x,{state:x,g:R,h:E,parent:p,step:i+1,place:f})}let r=t>=O(n);return r&&s.delete(
n.path.at(-1)??-1),{count:r?n.expanded:o.length,isResult:r,step:r?null:o.at(-1)??null,current:r?null:h,queue:[...s.values()].
sort(Pt[n.order]),expanded:a,beyond:l}}function K(n){let t=[];for(let e=n;e;e=e.parent)t.push(e.state);return t.reverse()}
function X(n,t){let e=[["beyond",t.beyond.keys()],["expanded",t.expanded.keys()],["queued",t.queue.map(s=>s.state)],["pa\
th",t.isResult?n.path:[]],["current",t.current?[t.current.state]:[]]];return new Map(e.flatMap(([s,a])=>Array.from(a,l=>[
l,s])))}var Z=["beyond","expanded","queued","path","current"];function Q(n,t){return T(n.order==="estimate"?t.h:t.g+t.h)}function G(n){
return new Map([...n.beyond,...n.expanded,...n.queue.map(t=>[t.state,t])])}var D=.62;function B(n,{x:t,y:e},s,a=""){return d("text",{x:t,y:e+.35*s,"font-size":s,class:a},n)}function C(n){return n.
map(({x:t,y:e},s)=>`${s?"L":"M"}${t.toFixed(1)} ${e.toFixed(1)}`).join("")}function Y({x:n,y:t},{width:e,height:s}){return`\
M${(n-e/2).toFixed(2)} ${(t-s/2).toFixed(2)}h${e}v${s}h${-e}z`}function J(n,t,e,s){let[a,l]=[t.x-n.x,t.y-n.y],o=Math.hypot(
a,l);if(o===0)return"";let h=Math.min(e.width/2/Math.abs(a),e.height/2/Math.abs(l),.45),r=f=>({x:n.x+a*f,y:n.y+l*f}),i=r(
1-h),u=r(1-h-s/o),p=f=>({x:u.x-f*l*s/o/2,y:u.y+f*a*s/o/2});return C([r(h),i])+C([p(1),i,p(-1)])}function at(n){let[t,e,s]=[
1,1,1];for(let l of n){t=Math.max(t,l.length);for(let o of l){e=Math.max(e,o.length);for(let h of o)s=Math.max(s,h.length)}}
let a=Math.max(1,s*D*.62+.22);return{width:e*a,height:t,cell:a}}function lt(n,t,e){let s=Math.max(0,...n.map(u=>u.length)),
a=e.height>=9?Math.min(2,e.height/12):0,l={width:e.width-a,height:e.height-a},[o,h,r]=[[],[],[]];for(let[u,p]of n.entries())
for(let[f,x]of p.entries()){let R=t.x+(f+.5-s/2)*e.width,E=t.y+(u+.5-n.length/2)*e.height;x==="#"?h.push(Y({x:R,y:E},e)):
x.trim()&&(o.push(Y({x:R,y:E},l)),r.push(B(x,{x:R,y:E},e.height*(e.height<14?.74:.62))))}let i=[d("path",{class:"tile",d:o.
join("")}),d("path",{class:"wall",d:h.join("")})];return d("g",{},...i,...r)}function ht(n,t,e){let s=at([n]),a=Math.min(
e.width/s.width,e.height/s.height,40),[l,o]=[s.width*a+4,s.height*a+4],h=lt(n,{x:l/2,y:o/2},{width:s.cell*a,height:a});return d(
"svg",{class:"drawing",width:l,height:o,role:"img"},d("title",{},t),h)}var Ht=1024,Nt=110,ct=22,ut=8;function St(n,t){if(n<=Ht)return{first:0,length:n};let e=Math.max(0,t.reduce((a,l)=>Math.min(
a,l),n)-2),s=Math.min(n,t.reduce((a,l)=>Math.max(a,l),0)+3);return{first:e,length:s-e}}function vt(n,t){let e=n.states.flatMap(
o=>o.square?[o.square]:[]),s=o=>e.map(h=>h[o]),[a,l]=[St(t.rows,s(0)),St(t.columns,s(1))];return(o,h)=>{let r=Math.min(o.
width/l.length,o.height/a.length,Nt)*h,i=r>=ut?Math.floor(r):r,[u,p]=[l.length*i,a.length*i],f=([w,y])=>({x:(y-l.first+.5)*
i,y:(w-a.first+.5)*i}),x=w=>{let y=n.states[w]?.square;return y&&f(y)},R=w=>w.flatMap(y=>x(y)??[]),E=(w,y,P)=>d("path",{
class:w,d:y.map(I=>Y(I,{width:P,height:P})).join("")}),$=[d("rect",{class:"floor",width:u,height:p}),d("path",{class:"gr\
id",d:i>=ut?Ct(u,p,i):""}),E("wall",t.walls.map(f),i)],j=Math.max(2,i/14);return{width:u,height:p,place:x,draw(w,y,P){let I=[
...X(w,y)],rt=i>=ut?i-1:Math.max(i,1.5),V=Z.map(g=>{let v=I.filter(S=>S[1]===g).map(S=>S[0]);return E(`fill ${g}`,R(v),rt)}),
_=R(y.isResult?w.path:K(y.current)),b=y.isResult?"route":"way",m=[d("path",{class:b,d:C(_),"stroke-width":j})],A=y.current&&
x(y.current.state);if(A&&y.step&&i>=ct){let g={width:i/2,height:i/2},v=R(y.step.queued.map(([S])=>S)).map(S=>J(A,S,g,i/6));
m.push(d("path",{class:"fresh",d:v.join("")}))}let L=w.isPathWhole?w.path.slice(-1):[];if(m.push(E("start",R(w.starts.map(
([g])=>g)),Math.max(i-3,8))),m.push(E("goal",R(L),Math.max(i-3,8))),i<ct)return[...$,...V,...m];for(let[g,v,S]of i>=1.5*
ct?t.labels:[]){let{x:q,y:U}=f([g,v]),W={x:q-i*.41,y:U-i*.3};P(W)&&m.push(B(S,W,Math.max(9,i*.21),"own"))}let z=new Map,
H=(g,v,S)=>{let q=x(g);q&&P(q)&&z.set(`${q.x} ${q.y}`,[q,v,S])};for(let[g,v]of G(y))H(g,Q(w,v),"rank");if(y.isResult)for(let[
g,v]of w.path.entries())H(v,String(g),"stop");for(let[g,v,S]of z.values()){let q=S==="stop"?.46:.84;S==="stop"&&m.push(d(
"circle",{class:"stop",cx:g.x,cy:g.y,r:i*.27})),m.push(B(v,g,i*Math.min(.36,q/D/v.length),S))}return[...$,...V,...m]}}}}
function Ct(n,t,e){let s=[];for(let a=0;a<=n;a+=e)s.push(`M${a} 0V${t}`);for(let a=0;a<=t;a+=e)s.push(`M0 ${a}H${n}`);return s.
join("")}function Mt(n){return[...[...n.queued,...n.beyond??[]].map(([e,s])=>[e,s-n.g]),...n.known??[]]}function Et(n){let t=new Map;for(let e of n.searches.flatMap(s=>s.steps))for(let[s,a]of Mt(e)){let l=`${e.state} ${s}`;a<
(t.get(l)?.cost??Number.POSITIVE_INFINITY)&&t.set(l,{from:e.state,to:s,cost:a})}return[...t.values()]}function Tt(n,t){let e=n.
states.map(()=>[]);for(let{from:r,to:i}of t)e[r]?.push(i);for(let{path:r}of n.searches)for(let[i,u]of r.slice(1).entries())
e[r[i]??0]?.push(u);let s=new Map(n.searches.flatMap(r=>r.starts.map(([i])=>[i,-1]))),a=r=>(e[r]??[]).filter(i=>!s.has(i)&&
s.set(i,r)),l=[];for(let r=[...s.keys()];r.length>0;r=r.flatMap(a))l.push(r);let o=l.reduce((r,i)=>Math.max(r,i.length),
1),h=new Map;return l.map(r=>{let i=Math.max(1,.6*Math.sqrt(o/r.length))/o,u=r.map(p=>h.get(s.get(p)??-1)??.5);return Bt(
u,i).map((p,f)=>{let x=r[f]??0;return h.set(x,p),[x,p]})})}function Bt(n,t){let e=[];for(let[l,o]of n.entries()){let h={
sum:o-l*t,count:1};for(let r=e.at(-1);r&&r.sum/r.count>h.sum/h.count;r=e.at(-1))h.sum+=r.sum,h.count+=r.count,e.pop();e.
push(h)}let s=l=>Math.max(t/2,Math.min(l,1-(n.length-.5)*t));return e.flatMap(({sum:l,count:o})=>Array(o).fill(s(l/o))).
map((l,o)=>l+o*t)}var jt=40,pt=15,tt=18,Rt=6,mt=12,dt=26,Ft=.48,Gt=1.35,At=32;function Lt(n){let t=Et(n),e=Tt(n,t),s=e.reduce((r,i)=>Math.
max(r,i.length),1),a=at(n.states.flatMap(r=>r.drawing?[r.drawing]:[])),l=r=>r.length>At?`${r.slice(0,At-1)}\u2026`:r,o={
width:0,height:0};for(let{text:r,drawing:i}of n.states){let u=i?a.width*tt:(l(r).length*D+.4)*pt;o.width=Math.max(o.width,
u+2*Rt),o.height=Math.max(o.height,(i?a.height*tt:pt+4)+2*Rt)}let h=(r,i)=>{let[u,p]=i?["width","height"]:["height","wid\
th"],f=r[u]/s/(o[u]+mt);return Math.min(f,r[p]/e.length/(o[p]+dt))};return(r,i)=>{let u=h(r,!0)>=Math.min(h(r,!1),1),p=Math.
min(h(r,u)*i,Gt),f=(b,m,A)=>Math.max(A,b*m*p),[x,R]=u?[f(s,o.width+mt,r.width),f(e.length,o.height+dt,r.height)]:[f(e.length,
o.width+dt,r.width),f(s,o.height+mt,r.height)],E=[];for(let[b,m]of e.entries())for(let[A,L]of m){let z=(b+.5)/e.length,[
H,g]=u?[L,z]:[z,L];E[A]={x:H*x,y:g*R}}let $=b=>E[b]??{x:0,y:0},j=p>=Ft,w=Math.min(Math.max(p*Math.min(o.width,o.height),
3.5),16),y=j?{width:o.width*p,height:o.height*p}:{width:w,height:w},P=(b,m)=>j?J($(b),$(m),y,7*p):C([$(b),$(m)]),I=b=>b.
slice(1).map((m,A)=>P(b[A]??0,m)),rt=n.states.length<=jt?It(t,$,j):[],V=(b,m,A)=>{let[L,{text:z="",drawing:H=void 0}={}]=[
$(b),n.states[b]],g={x:L.x-y.width/2,y:L.y-y.height/2},v={width:a.cell*tt*p,height:tt*p},S=d("g",{class:`node ${m??"unme\
t"}`,"data-state":z},d("rect",{...g,...y,rx:6*p}),H?lt(H,L,v):B(l(z),L,pt*p));return A&&p>=.7&&S.append(B(A,{x:g.x+y.width,
y:g.y},12*p,"badge")),S},_=(b,m,A)=>d("path",{class:`dots ${b}`,"stroke-width":A,d:m.map(L=>`${C([$(L)])}h0`).join("")});
return{width:x,height:R,place:b=>E[b],draw(b,m,A){let[L,z]=[X(b,m),G(m)],H=({parent:M,state:k})=>M?P(M.state,k):"",g=m.step?.
queued.map(([M])=>P(m.step?.state??0,M))??[],v=I(m.isResult?b.path:K(m.current)),S=[...rt,d("path",{class:j?"tree":"tree\
 fine",d:[...z.values()].map(H).join("")}),d("path",{class:m.isResult?"route":"way",d:v.join(""),"stroke-width":3}),d("p\
ath",{class:"fresh",d:g.join("")})],q=[...n.states.keys()].filter(M=>E[M]&&A($(M)));if(j){let M=k=>k&&Q(b,k);return[...S,
...q.map(k=>V(k,L.get(k),M(z.get(k))))]}let U=M=>q.filter(k=>L.get(k)===M),W=M=>M==="current"?w+7:M==="path"?w+3:w,kt=Z.
map(M=>_(M,U(M),W(M)));return[_("unmet",U(),w),...S,...kt]}}}}function It(n,t,e){let s=({from:h,to:r})=>[t(h),t(r)],a=d(
"path",{class:"moves",d:n.map(h=>C([...s(h)])).join("")});if(!e||n.every(h=>T(h.cost)==="1"))return[a];let l=h=>h.from>h.
to&&n.some(({from:r,to:i,cost:u})=>r===h.to&&i===h.from&&T(u)===T(h.cost)),o=h=>{let[r,i]=s(h),u={x:r.x+(i.x-r.x)*.44,y:r.
y+(i.y-r.y)*.44-9};return B(T(h.cost),u,13,"cost")};return[a,...n.filter(h=>h.from!==h.to&&!l(h)).map(o)]}var ft=12,Ot=160,$t=40,et=class{constructor(t,e,s){this.replay=t;this.search=e;this.scenery=s;let a=`The states that ${e.
name} has met`;this.element=c("div",{class:"stage",role:"img","aria-label":a},this.canvas),this.element.addEventListener(
"scroll",()=>this.draw()),this.element.addEventListener("pointermove",l=>this.point(l)),this.observer.observe(this.element,
{box:"border-box"})}replay;search;scenery;element;canvas=d("svg",{"aria-hidden":"true"});observer=new ResizeObserver(()=>this.
layOut());scene=null;frame=null;zoom=1;show(t){this.frame=t,this.follow(),this.draw()}setZoom(t){this.zoom=t,this.layOut()}close(){
this.observer.disconnect()}layOut(){let t={width:this.element.offsetWidth-2*ft,height:this.element.offsetHeight-2*ft};t.
width<=0||t.height<=0||(this.scene=this.scenery(t,this.zoom),this.canvas.setAttribute("width",String(this.scene.width)),
this.canvas.setAttribute("height",String(this.scene.height)),this.follow(),this.draw())}follow(){let t=this.scene?.place(
this.frame?.current?.state??0);!t||this.isWithin(t,-ft)||this.element.scrollTo(t.x-this.element.clientWidth/2,t.y-this.element.
clientHeight/2)}isWithin({x:t,y:e},s){let{scrollLeft:a,scrollTop:l,clientWidth:o,clientHeight:h}=this.element,[r,i]=[t-a,
e-l];return r>=-s&&r<=o+s&&i>=-s&&i<=h+s}draw(){if(!this.scene||!this.frame)return;let t=this.zoom===1?()=>!0:e=>this.isWithin(
e,Ot);this.canvas.replaceChildren(...this.scene.draw(this.search,this.frame,t))}point(t){t.pointerType==="mouse"&&t.buttons===
1&&this.element.scrollBy(-t.movementX,-t.movementY);let e=this.canvas.getBoundingClientRect(),[s,a]=[$t,""];for(let[l,{g:o,
h}]of this.frame?G(this.frame):[]){let r=this.scene?.place(l),i=r?Math.hypot(e.x+r.x-t.clientX,e.y+r.y-t.clientY):$t;i>=
s||(s=i,a=`${this.replay.states[l]?.text}
g = ${T(o)}, h = ${T(h)}, f = ${T(o+h)}`)}this.element.title=a}};var qt=8,gt=12,Dt=120,Vt={total:"lowest f first",estimate:"lowest h first",oldest:"oldest first",newest:"newest first"},
nt=class{constructor(t,e,s){this.replay=t;this.search=e;this.stage=new et(t,e,s),this.rounds=e.steps.flatMap(({bound:u},p)=>u===
void 0?[]:[{time:p+1,bound:u}]),this.path=this.drawnPath();let a=["state","g","h","f"].map(u=>c("th",{scope:"col"},u)),l=c(
"caption",{},`The queue, ${Vt[e.order]}`),o=c("table",{class:"queue"},l,c("thead",{},c("tr",{},...a)),this.queue),h=c("d\
iv",{class:"aside"},this.bounds,this.news,o,this.more),r=c("header",{},c("h2",{},e.name),this.counts),i=c("div",{class:"\
body"},this.stage.element,h);if(this.element=c("section",{class:"panel","aria-label":e.name},r,i,this.path),e.steps.length<
e.expanded){let u=`the first ${N(e.steps.length)} of ${ot(e.expanded,"step")}`;r.after(c("p",{class:"cap"},`This replay \
shows ${u}, and then the result.`))}}replay;search;element;stage;counts=c("span",{class:"counts"});bounds=c("div",{class:"\
bounds"});news=c("div",{class:"news"});queue=c("tbody");more=c("p",{class:"more"});path;rounds;time=-1;show(t){let e=Math.
min(t,O(this.search));if(e===this.time)return;this.time=e;let s=xt(this.search,e);this.stage.show(s);let{steps:a,expanded:l}=this.
search,o=!s.isResult||a.length===l&&l>0,h=o?s.queue:[];this.counts.hidden=l===0,this.counts.textContent=`${N(s.count)} e\
xpanded${o?`, ${N(h.length)} queued`:""}`,this.bounds.replaceChildren(...this.roundsAround(e)),this.news.replaceChildren(
...this.tell(s)),this.queue.replaceChildren(...h.slice(0,qt).map(i=>this.row(i,s)));let r=h.length-qt;this.more.textContent=
r>0?`and ${N(r)} more`:h.length||!o?"":"empty",this.queue.parentElement?.toggleAttribute("hidden",!o),this.path.hidden=!s.
isResult||!this.path.hasChildNodes()}text(t){return this.replay.states[t]?.text??""}row({state:t,g:e,h:s,step:a},l){let o=[
e,s,e+s].map(r=>c("td",{},T(r))),h=c("td",{title:this.text(t)},this.text(t));return c("tr",{class:l.step&&a===l.count?"n\
ew":""},h,...o)}roundsAround(t){if(this.rounds.length===0)return[];let e=Math.max(0,this.rounds.filter(l=>l.time<=t).length-
1),s=Math.max(0,Math.min(e-gt/2,this.rounds.length-gt)),a=this.rounds.slice(s,s+gt).map(({bound:l},o)=>c(s+o===e?"strong":
"span",{},T(l)));return[c("small",{},this.search.bounded==="moves"?"Bound on moves":"Bound on f"),...a]}tell({isResult:t,
step:e}){if(t)return[c("p",{class:"result"},this.search.result)];let s=e?.state??0,a=this.replay.states[s]?.drawing,l=a?
[ht(a,this.text(s),{width:150,height:96})]:[],o=c("code",{},this.text(s));if(!e)return[...l,c("p",{},"The search begins \
with ",o," in the queue.")];let h=[`${ot(e.queued.length,"successor")} queued`,e.known&&`${e.known.length} already met`,
e.beyond&&`${e.beyond.length} beyond the bound`],r=`g = ${T(e.g)}, h = ${T(e.h)}, f = ${T(e.g+e.h)}`,i=["Expanded ",o,c(
"br"),r,c("br"),h.filter(Boolean).join(", ")];return[...l,c("p",{},...i)]}drawnPath(){let{path:t,actions:e}=this.search,
s=t.slice(0,Dt).flatMap((a,l)=>{let o=this.replay.states[a]?.drawing,h=c("small",{},c("b",{},String(l)),` ${e[l-1]??""}`);
return o?[c("li",{},ht(o,this.text(a),{width:130,height:76}),h)]:[]});return s.length>0&&t.length>s.length&&s.push(c("li",
{},"\u2026")),c("ol",{class:"path","aria-label":"The path"},...s)}};var yt=[1,2,5,20,100,500],_t=30,Ut=256,Wt={first:"M3 3h2v10H3zM13 3v10L6 8z",back:"M11 3v10L4 8z",play:"M4 2v12l10-6z",pause:"\
M3 2h4v12H3zM9 2h4v12H9z",forward:"M5 3v10l7-5z",last:"M11 3h2v10h-2zM3 3v10l7-5z",out:"M2 7h12v2H2z",in:"M2 7h5V2h2v5h5\
v2H9v5H7V9H2z"};function bt(n,t,e){return n.title=t,n.setAttribute("aria-label",t),n.replaceChildren(d("svg",{viewBox:"0\
 0 16 16"},d("path",{d:Wt[e]}))),n}function F(n,t,e){let s=c("button",{type:"button"});return s.addEventListener("click",
e),bt(s,n,t)}var st=class{element;panels;last;slider;position=c("span",{class:"position"});speed=c("select",{"aria-label":"\
Speed"});playButton=F("Play","play",()=>this.togglePlaying());time=0;zoom=1;animation=null;constructor(t){let e=t.board?
vt(t,t.board):Lt(t);this.panels=t.searches.map(i=>new nt(t,i,e)),this.last=Math.max(...t.searches.map(O)),this.slider=c(
"input",{type:"range",min:0,max:this.last,"aria-label":"Step"}),this.slider.addEventListener("input",()=>this.jump(this.
slider.valueAsNumber)),this.speed.append(...yt.map(i=>c("option",{value:i},`${i} a second`))),this.speed.value=String(yt.
find(i=>this.last/i<=_t)??yt.at(-1)),this.playButton.className="play";let s=c("div",{class:"buttons"},F("First step","fi\
rst",()=>this.jump(0)),F("Step back","back",()=>this.jump(this.time-1)),this.playButton,F("Step forward","forward",()=>this.
jump(this.time+1)),F("Result","last",()=>this.jump(this.last))),a=[F("Zoom out","out",()=>this.zoomBy(1/2)),F("Zoom in",
"in",()=>this.zoomBy(2))],l=c("div",{class:"buttons"},this.speed,...a),o=c("div",{class:"controls"},s,this.slider,this.position,
l),h=c("div",{class:"panels"},...this.panels.map(i=>i.element)),r=this.last>1;this.element=c("div",{class:"viewer"},...r?
[o,h,Kt(t)]:[h]),this.show(this.last)}press(t){if(t.target instanceof(t.key===" "?HTMLButtonElement:HTMLInputElement)||t.
target===this.speed||t.altKey||t.ctrlKey||t.metaKey)return;let a={ArrowLeft:()=>this.jump(this.time-1),ArrowRight:()=>this.
jump(this.time+1),Home:()=>this.jump(0),End:()=>this.jump(this.last)," ":()=>this.togglePlaying(),"+":()=>this.zoomBy(2),
"-":()=>this.zoomBy(1/2)}[t.key];a&&(t.preventDefault(),a())}close(){this.pause();for(let t of this.panels)t.stage.close()}jump(t){
this.pause(),this.show(t)}show(t){this.time=Math.max(0,Math.min(t,this.last)),this.slider.valueAsNumber=this.time;let e=this.
time===this.last?"Result":`Step ${N(this.time)} of ${N(this.last-1)}`;this.position.textContent=e,this.slider.setAttribute(
"aria-valuetext",e);for(let s of this.panels)s.show(this.time)}togglePlaying(){if(this.animation!==null){this.pause();return}
this.time===this.last&&this.show(0),bt(this.playButton,"Pause","pause");let[t,e]=[this.time,performance.now()],s=()=>{let a=performance.
now();t+=(a-e)/1e3*Number(this.speed.value),e=a,this.animation=requestAnimationFrame(s),this.show(Math.floor(t)),this.time===
this.last&&this.pause()};s()}pause(){this.animation!==null&&(cancelAnimationFrame(this.animation),this.animation=null,bt(
this.playButton,"Play","play"))}zoomBy(t){this.zoom=Math.max(1,Math.min(this.zoom*t,Ut));for(let e of this.panels)e.stage.
setZoom(this.zoom)}};function Kt({board:n,searches:t}){let s=[["current","just expanded",!0],["queued","in the queue",!0],
["expanded","expanded",!0],["beyond","beyond the bound",t.some(o=>o.bounded)],["path","the path",t.some(o=>o.path.length>
0)],["wall","wall",!!n?.walls.length]].filter(o=>o[2]).map(([o,h])=>c("li",{},c("i",{class:o}),h)),l=`g: cost so far \xB7 h\
: estimate \xB7 f = g + h \xB7 states show ${t.some(o=>o.order==="estimate")?"f, or h in greedy search":"f"}`;return c("\
ul",{class:"legend"},...s,c("li",{},l))}var Xt=JSON.parse(document.getElementById("replay")?.textContent??""),zt=new st(Xt);document.querySelector("main")?.append(
zt.element);document.addEventListener("keydown",n=>zt.press(n));})();
